"""Keeping what offers mean while the score's rules, terms and settings are learned anew."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from scorewright.document import Document
from scorewright.document.formula import operands_of
from scorewright.document.inference import Inference
from scorewright.document.inputs import Input
from scorewright.document.offers import Offer
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.spellings import fold
from scorewright.document.syntax import (
    Atom,
    Concluded,
    Condition,
    FuzzyRule,
    Is,
    Or,
    atoms,
    is_on,
    joined,
    mapped_rule,
    names_in,
)
from scorewright.errors import DataError, Option


def pinned_offers(document: Document, inference: Inference) -> dict[str, Offer]:
    """The offers, with each setting that they inherit and that `inference` would change."""
    offers = dict(document.offers)
    for name, block in document.offer_blocks.items():
        was, now = block.inference, offers[name].settings(inference)
        changed = {key: value for key, value in was if getattr(now, key) != value}
        if "or_" in changed:
            changed["or_"] = was.disjunction
        if changed:
            own = (offers[name].inference or Inference()).model_copy(update=changed)
            offers[name] = offers[name].model_copy(update={"inference": own})
    return offers


def without_offers(document: Document) -> Document:
    """Nor any grade, or crisp rule that reads more than inputs and the score."""
    known = {*document.inputs, SCORE, PROBABILITY}
    rules = {
        id: document.rules[id]
        for id, rule in document.parsed_rules.items()
        if id not in document.offer_rules and known.issuperset(names_in(rule.condition))
    }
    locked = [id for id in document.locked if id in rules]
    return document.replace(grades=None, offers=None, rules=rules, locked=locked or None)


def offered_inputs(document: Document) -> set[str]:
    """The inputs that offers read directly."""
    names = {n for rule in document.offer_rules.values() for n in names_in(rule.condition)}
    names.update(*map(operands_of, document.parsed.offer_formulas.values()))
    return names.union(*(offer.by for offer in document.offers.values())) & document.inputs.keys()


def standalone_rules(document: Document) -> dict[str, FuzzyRule]:
    """The offers' rules, with each condition on a factor replaced by what concludes it."""
    results = {SCORE, PROBABILITY, *([GRADE] if document.grades else []), *document.inputs}
    for name in document.read_after_score:
        if name in document.blocks and name not in results:
            raise _needs_old_rules(name)
    return {
        id: mapped_rule(rule, partial(_inlined, document, rule.output))
        for id, rule in document.offer_rules.items()
    }


def with_own_terms(
    rules: Mapping[str, FuzzyRule], old: Mapping[str, Input], new: Mapping[str, Input]
) -> tuple[dict[str, FuzzyRule], dict[str, Input]]:
    """The rules and the new inputs, with the old terms that the rules read, under free names."""
    inputs, names = dict(new), dict[tuple[str, str], str]()
    for atom in (atom for rule in rules.values() for atom in atoms(rule.condition)):
        if isinstance(atom, Is) and atom.input in old and atom.term in old[atom.input].terms:
            spec, name, shape = inputs[atom.input], atom.term, old[atom.input].terms[atom.term]
            taken = {*map(fold, getattr(spec, "values", ())), *spec.special}
            while spec.terms.get(name, shape) != shape or {name, fold(name)} & taken:
                name += "_kept"
            inputs[atom.input] = spec.model_copy(update={"terms": {**spec.terms, name: shape}})
            names[atom.input, atom.term] = name

    def renamed(atom: Atom) -> Condition:
        if not isinstance(atom, Is):
            return atom
        return replace(atom, term=names.get((atom.input, atom.term), atom.term))

    return {id: mapped_rule(rule, renamed) for id, rule in rules.items()}, inputs


def _inlined(document: Document, offer: str, atom: Atom) -> Condition:
    if not isinstance(atom, Concluded) or atom.block not in document.blocks:
        return atom
    _, _, theirs, every_rule = document.blocks[atom.block]
    ours = document.offer_blocks[offer].inference
    rules = [rule for rule in every_rule.values() if rule.term == atom.term and is_on(rule)]
    conditions = tuple(rule.condition for rule in rules if rule.condition and rule.weight == 1)
    is_same = (
        0 < len(conditions) == len(rules)
        and (ours.and_, ours.disjunction) == (theirs.and_, theirs.disjunction)
        and (len(rules) == 1 or ours.disjunction.name == "max")
        and (theirs.ceiling(atom.term), theirs.alpha_cut, atom.hedges) == (1, 0, ())
    )
    if not is_same:
        raise _needs_old_rules(atom.block)
    return joined(Or, conditions)


def _needs_old_rules(block: str) -> DataError:
    return DataError(
        f"an offer or a crisp rule reads `{block}`, which new rules would replace; have it read "
        "inputs, the score or the grade instead, or do without it: ",
        Option("drop", ["offers"]),
    )
