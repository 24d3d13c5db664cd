-- wrk script. Arguments: operation, first instance, instance count, connections, and the pace:
-- requests a second, 0 for no limit, or "once" to end after one request for each instance.
-- In the environment, NAMES is a file with a service's name on each line. PORT and TTL may be given for registrations.
local ffi = require("ffi")
ffi.cdef("typedef struct { long s; long us; } timeval_t; int gettimeofday(timeval_t *, void *);")
local time = ffi.new("timeval_t")
local function millis()
  ffi.C.gettimeofday(time, nil)
  return tonumber(time.s) * 1000 + tonumber(time.us) / 1000
end

local eureka = '{"instance":{"instanceId":"%s","app":"%s","hostName":"127.0.0.1","ipAddr":"127.0.0.1","vipAddress":"%s",'
  .. '"status":"UP","port":{"$":%d,"@enabled":"true"},"leaseInfo":{"renewalIntervalInSecs":30,"durationInSecs":3600},'
  .. '"dataCenterInfo":{"@class":"com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo","name":"MyOwn"},'
  .. '"metadata":{"management.port":"8081"}}}'

local native = '{"host":"127.0.0.1","port":%d,"ttlSeconds":%d}'

-- By default it differs each time, so that every registration is a write. etcd's, which is refused, is higher.
local function port() return os.getenv("PORT") or math.random(9999) end

local operations = {
  ["native-lookup"] = function(service) return "GET", "/v1/services/" .. service .. "/instances" end,
  ["eureka-lookup"] = function(service) return "GET", "/eureka/apps/" .. service:upper() end,
  ["eureka-delta"] = function() return "GET", "/eureka/apps/delta" end,
  ["native-heartbeat"] = function(service, id) return "PUT", "/v1/services/" .. service .. "/instances/" .. id .. "/heartbeat", "" end,
  ["eureka-heartbeat"] = function(service, id) return "PUT", "/eureka/apps/" .. service:upper() .. "/" .. id .. "?status=UP", "" end,
  ["gateway"] = function(service) return "GET", "/" .. service .. "/" end,
  ["native-register"] = function(service, id)
    return "PUT", "/v1/services/" .. service .. "/instances/" .. id, native:format(port(), os.getenv("TTL") or 3600)
  end,
  ["eureka-register"] = function(service, id)
    return "POST", "/eureka/apps/" .. service:upper(), eureka:format(id, service:upper(), service, port())
  end,
}

local operation, first, count, connections, began, reusable
local headers = { Accept = "application/json", ["Content-Type"] = "application/json" }
local sent, scheduled, prepared, names = 0, 0, {}, {}

local function keep_pace(rate)
  function delay()
    scheduled = scheduled + 1
    return math.max(0, began + scheduled * 1000 / rate - millis())
  end
end

-- wrk itself runs only for a time, so this prints the rate as wrk does, and ends it. wrk asks for a
-- delay once for each connection, and then after each answer.
local function end_after_one_each()
  function delay()
    scheduled = scheduled + 1
    if scheduled == count + connections then
      print("Requests/sec: " .. count * 1000 / (millis() - began))
      os.exit(0)
    end
    return scheduled > count and 3600000 or 0
  end
end

function init(arguments)
  operation, reusable = operations[arguments[1]], not arguments[1]:find("register")
  first, count, connections = tonumber(arguments[2]), tonumber(arguments[3]), tonumber(arguments[4])
  if arguments[1] == "eureka-delta" then headers["Accept-Encoding"] = "gzip" end
  for name in io.lines(os.getenv("NAMES")) do names[#names + 1] = name end
  began = millis()
  math.randomseed(began)
  if arguments[5] == "once" then
    end_after_one_each()
  elseif arguments[5] ~= "0" then
    keep_pace(tonumber(arguments[5]))
  end
end

function request()
  local number = first + sent % count
  sent = sent + 1
  if prepared[number] then return prepared[number] end
  local method, path, body = operation(names[number % #names + 1], "i" .. number)
  local text = wrk.format(method, path, headers, body)
  if reusable then prepared[number] = text end
  return text
end
