-- wrk script. Arguments: operation, first instance, instance count, service count, requests a second (0 for no limit).
local ffi = require("ffi")
ffi.cdef("typedef struct { long s; long us; } timeval_t; int gettimeofday(timeval_t *, void *);")
local time = ffi.new("timeval_t")
local function millis()
  ffi.C.gettimeofday(time, nil)
  return tonumber(time.s) * 1000 + tonumber(time.us) / 1000
end

local native = '{"host":"127.0.0.1","port":%d,"ttlSeconds":3600,"metadata":{"management.port":"8081"}}'
local eureka = '{"instance":{"instanceId":"%s","app":"%s","hostName":"127.0.0.1","ipAddr":"127.0.0.1","vipAddress":"%s",'
  .. '"status":"UP","port":{"$":%d,"@enabled":"true"},"leaseInfo":{"renewalIntervalInSecs":30,"durationInSecs":3600},'
  .. '"dataCenterInfo":{"@class":"com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo","name":"MyOwn"},'
  .. '"metadata":{"management.port":"8081"}}}'

local operations = {
  ["native-lookup"] = function(service) return "GET", "/v1/services/" .. service .. "/instances" end,
  ["eureka-lookup"] = function(service) return "GET", "/eureka/apps/" .. service:upper() end,
  ["native-heartbeat"] = function(service, id) return "PUT", "/v1/services/" .. service .. "/instances/" .. id .. "/heartbeat", "" end,
  ["eureka-heartbeat"] = function(service, id) return "PUT", "/eureka/apps/" .. service:upper() .. "/" .. id .. "?status=UP", "" end,
  -- The port differs each time, so that every registration is a write.
  ["native-register"] = function(service, id)
    return "PUT", "/v1/services/" .. service .. "/instances/" .. id, native:format(math.random(65535))
  end,
  ["eureka-register"] = function(service, id)
    return "POST", "/eureka/apps/" .. service:upper(), eureka:format(id, service:upper(), service, math.random(65535))
  end,
}

local operation, first, count, services, rate, began, reusable
local sent, scheduled, prepared = 0, 0, {}

function init(arguments)
  operation, reusable = operations[arguments[1]], not arguments[1]:find("register")
  first, count, services, rate = tonumber(arguments[2]), tonumber(arguments[3]), tonumber(arguments[4]), tonumber(arguments[5])
  began = millis()
  math.randomseed(began)
  if rate > 0 then
    function delay()
      scheduled = scheduled + 1
      return math.max(0, began + scheduled * 1000 / rate - millis())
    end
  end
end

function request()
  local number = first + sent % count
  sent = sent + 1
  if prepared[number] then return prepared[number] end
  local method, path, body = operation("service-" .. number % services, "i" .. number)
  local text = wrk.format(method, path, { Accept = "application/json", ["Content-Type"] = "application/json" }, body)
  if reusable then prepared[number] = text end
  return text
end
