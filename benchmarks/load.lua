-- For wrk: post each line of a file in turn, and print the figures as JSON.
-- Arguments: the file, the API key, and to send idempotency keys, a prefix for them.
local bodies, requests, sent, prefix = {}, {}, 0, nil

function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.headers["Authorization"] = "Bearer " .. args[2]
  prefix = args[3]
  for body in io.lines(args[1]) do
    bodies[#bodies + 1] = body
    requests[#bodies] = wrk.format(nil, nil, nil, body)
  end
end

function request()
  sent = sent + 1
  if sent == 2 then -- wrk asks once before it starts, to check the script.
    print("started")
    io.stdout:flush()
  end
  local turn = sent % #bodies + 1
  if not prefix then
    return requests[turn]
  end
  wrk.headers["Idempotency-Key"] = prefix .. sent
  return wrk.format(nil, nil, nil, bodies[turn])
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "failed": %d, "per_second": %f, "median": %f, "p99": %f, "worst": %f}',
    summary.requests, errors.status + errors.connect + errors.read + errors.write + errors.timeout,
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3,
    latency:percentile(99) / 1e3, latency.max / 1e3))
end
