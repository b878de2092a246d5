-- Sends the request in the file args[1], and prints the totals as JSON for wrk.py.
-- If the request holds the text args[2], each one sent has a new number there, and each answer
-- must be a new id. Otherwise no Lua runs per request, so that wrk keeps up with the server.

local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

local function send_numbered(template, placeholder)
  local sent, seen = 0, {}
  local number_format = "%0" .. #placeholder .. "d"

  function request()
    sent = sent + 1
    return (template:gsub(placeholder, number_format:format(sent)))
  end

  function response(status, _, body)
    local id = status == 200 and tonumber(body:match('"id"%s*:%s*(%d+)'))
    if id and not seen[id] then
      seen[id], last_id = true, id
    else
      wrong = wrong + 1
    end
  end
end

function init(args)
  wrong, last_id = 0, 0
  local template = assert(io.open(args[1], "rb")):read("*a")
  if template:find(args[2], 1, true) then
    send_numbered(template, args[2])
  else
    -- wrk calls this once, for the request that it repeats.
    function wrk.format()
      return template
    end
  end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  print(string.format(
    '{"requests":%d,"bytes":%d,"seconds":%f,"p99_ms":%f,"failed":%d,"last_id":%d}',
    summary.requests, summary.bytes, summary.duration / 1e6, latency:percentile(99) / 1e3,
    failed + math.max(errors.status, threads[1]:get("wrong")), threads[1]:get("last_id")))
end
