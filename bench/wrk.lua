-- Sends the work that wrk.py has written to the file args[1], and prints the totals as JSON.

local ffi = require("ffi")
ffi.cdef [[
  typedef struct { long seconds, nanoseconds; } timespec;
  int clock_gettime(int clock, timespec* time);
  int getpid(void);
  int kill(int pid, int signal);
]]
local CLOCK_MONOTONIC, SIGINT = 1, 2

local time = ffi.new("timespec")
local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.seconds) + tonumber(time.nanoseconds) / 1e9
end

local work, deadline, main_thread
local sent, resting = 0, 0
-- wrk does not say which request an answer is to, so it must fit one of those under way.
local awaited, seen = {}, {}

local function replace(text, placeholder, spell, number)
  local first, last = text:find(placeholder, 1, true)
  return first and text:sub(1, first - 1) .. spell(number) .. text:sub(last + 1) or text
end

local function in_blanks(number)
  return (number:gsub("%d", function(digit) return (" "):rep(digit) .. "\\n" end))
end

local function request_of(call)
  local number = string.format("%05d%07d", work.serial, sent)
  local function fill_in(text)
    return replace(replace(text, work.number, tostring, number), work.blanks, in_blanks, number)
  end
  return wrk.format(call.method, fill_in(call.path), call.headers, call.body and fill_in(call.body))
end

-- When the time is up, each connection gets its last answer and then rests on an unfinished
-- request. So the server has done no work that is not counted.
local function rest()
  resting = resting + 1
  if resting == work.connections then
    finished = true
    wrk.thread:stop()
    ffi.C.kill(ffi.C.getpid(), SIGINT)
  end
  return "GET"
end

function request()
  if not deadline then
    -- wrk only parses the first request.
    deadline = now() + work.seconds
    return request_of(work.calls[1])
  end
  if sent >= work.connections and now() > deadline then
    return rest()
  end
  local call = work.calls[sent % #work.calls + 1]
  sent = sent + 1
  awaited[call.expected] = (awaited[call.expected] or 0) + 1
  return call.fixed or request_of(call)
end

local function is_right(body)
  if work.check == "new" then
    last_id = body:match(work.pattern) or ""
    local is_new = last_id ~= "" and not seen[last_id]
    seen[last_id] = true
    return is_new
  end
  local found = body:match(work.pattern) or ""
  if work.check == "count" then
    found = tostring(select(2, body:gsub(work.pattern, "")))
  end
  awaited[found] = (awaited[found] or 0) - 1
  return awaited[found] >= 0
end

local function inspect(status, _, body)
  if status ~= 200 then
    fault = fault or "status " .. status .. ": " .. body:sub(1, 150)
  elseif not is_right(body) then
    wrong = wrong or "it gave " .. body:sub(1, 150)
  end
end

function init(args)
  work = dofile(args[1])
  for _, call in ipairs(work.calls) do
    call.fixed = work.repeats and request_of(call)
  end
  response = work.inspect and inspect or nil
end

function setup(thread)
  main_thread = thread
end

function done(summary, latency)
  local function text(name)
    return (tostring(main_thread:get(name) or ""):gsub('[%c"\\\128-\255]', " "))
  end
  local errors = summary.errors
  print(string.format(
    '{"requests":%d,"bytes":%d,"seconds":%f,"p99_ms":%f,"failed":%d,' ..
    '"finished":"%s","fault":"%s","wrong":"%s","last_id":"%s"}',
    summary.requests, summary.bytes, summary.duration / 1e6, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.timeout + errors.status,
    text("finished"), text("fault"), text("wrong"), text("last_id")))
end
