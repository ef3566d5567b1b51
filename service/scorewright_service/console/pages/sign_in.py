"""Signing in, with a key or through the identity provider, and signing out."""

import asyncio
import re
from urllib.parse import quote, unquote

from fastapi import Response

from scorewright_service.console.guard import SIGN_IN, SIGN_ON, cookie_name, pages, set_cookie
from scorewright_service.console.links import ROOT
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.settings import SIGNED_ON
from scorewright_service.usecases import sessions, sign_on
from scorewright_service.web.root_path import prefixed

router = pages("")

# Holds the flow's secret and its destination, which the provider has no need to see.
_FLOW_COOKIE = "scorewright_sign_on"
_FLOW_SECONDS = 900  # time to find a second factor
_MAX_DESTINATION = 3000  # a browser drops a cookie of over 4 KB


@router.post(SIGN_IN)
async def sign_in(context: TheContext) -> Response:
    caller = await context.service.keys.authenticate(context.text("key").strip())
    token = await asyncio.to_thread(sessions.begin_session, context.service, caller)
    return await _enter(context, token)


# A link, because the pages' policy lets no form lead to another site.
@router.get(SIGN_ON)
async def begin_sign_on(context: TheContext) -> Response:
    secret, destination = sessions.new_token(), quote(context.destination, safe="")
    response = context.go_to(await sign_on.authorization_url(context.service, secret))
    flow = f"{secret}.{destination if len(destination) <= _MAX_DESTINATION else ''}"
    secure = _returns_over_https(context)
    set_cookie(response, _FLOW_COOKIE, flow, _FLOW_SECONDS, SIGNED_ON, secure=secure)
    return response


@router.get(SIGNED_ON)
async def finish_sign_on(context: TheContext) -> Response:
    flow = context.request.cookies.get(cookie_name(_FLOW_COOKIE), "")
    secret, _, destination = flow.partition(".")
    context.destination = unquote(destination)
    context.is_https = _returns_over_https(context)
    person = await sign_on.finish(context.service, secret, context.fields)
    token = await asyncio.to_thread(sessions.begin_signed_on_session, context.service, person)
    response = await _enter(context, token)
    set_cookie(response, _FLOW_COOKIE, "", 0, SIGNED_ON, secure=context.is_https)
    return response


@router.post(f"{ROOT}/sign-out")
def sign_out(context: TheContext) -> Response:
    sessions.end_session(context.service, context.token)
    context.token = sessions.new_token()
    return context.go_to(prefixed("/"))


async def _enter(context: RequestContext, token: str) -> Response:
    await asyncio.to_thread(sessions.end_session, context.service, context.token)
    context.token = token
    path = context.destination.partition("?")[0]
    # Never to another site, nor by `..` to another service of this one.
    is_own_page = re.fullmatch(rf"{re.escape(prefixed(ROOT))}/[!-~]*", context.destination)
    leaves = ".." in re.split(r"[/\\]", path.lower().replace("%2e", ".").partition("#")[0])
    return context.go_to(context.destination if is_own_page and not leaves else prefixed("/"))


def _returns_over_https(context: RequestContext) -> bool:
    return context.service.settings.oidc_redirect_url.startswith("https:")
