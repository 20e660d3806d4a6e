// What is in Redis:
//   <prefix><key>         A lock, as Redisson lays it out: a hash with a TTL, whose one field
//                         is the owner. Our value is "<token>:<time taken, ms>".
//   holdfast:token        The last fencing token.
//   holdfast:claim:<lock> "<waiting since, ms> <claimant> <request>": who is to have it next.
//   holdfast:claimed      Exists while any claim may, which spares quiet traffic the look-ups.
// All times are the server's. Numbers are formatted with %d, as Lua's default keeps only 14 digits.

#include "scripts.hpp"

#include <array>
#include <span>

#include <openssl/evp.h>

#include "holdfast/lock/error.hpp"

namespace holdfast::lock::detail {
namespace {

constexpr std::string_view clock = R"lua(
local time = redis.call('TIME')
local now_us = time[1] * 1000000 + time[2]
local now = math.floor(now_us / 1000)
)lua";

// ARGV: owner, claimant, lease, life of claims, and the requests as JSON, oldest first, each
// [waited ms, "tag", index in KEYS...].
// Reply: the token, then for each blocked request its number, the key's, and when to look again.
constexpr std::string_view take = R"lua(
local owner, claimant, lease, claim_life = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local chunk = 64

local function new_stamp()
  local token = now_us
  local last = tonumber(redis.call('SET', 'holdfast:token', string.format('%d', token), 'GET'))
  if last and last >= token then
    token = last + 1
    redis.call('SET', 'holdfast:token', string.format('%d', token))
  end
  return string.format('%d:%d', token, now)
end

local function grant(keys, stamp)
  redis.call('HSET', keys[1], owner, stamp)
  redis.call('PEXPIRE', keys[1], lease)
  -- A copy brings its TTL along, so each further key costs one call.
  for k = 2, #keys do redis.call('COPY', keys[1], keys[k], 'REPLACE') end
  return tonumber(stamp:match('^%d+'))
end

if #KEYS <= chunk and redis.call('EXISTS', 'holdfast:claimed', unpack(KEYS)) == 0 then
  return {grant(KEYS, new_stamp())}
end

local held_for, claims, ours, our_stamp = {}, {}, 0, nil
local any_claims = redis.call('EXISTS', 'holdfast:claimed') == 1
for first = 1, #KEYS, chunk do
  local last = math.min(first + chunk - 1, #KEYS)
  if redis.call('EXISTS', unpack(KEYS, first, last)) > 0 then
    for k = first, last do
      local fields = redis.pcall('HGETALL', KEYS[k])
      if fields[1] == owner then
        ours, our_stamp = ours + 1, fields[2]
      elseif fields[1] or fields.err then
        local since = fields[1] and fields[2]:match(':(%d+)$')
        held_for[k] = since and now - since or math.huge
      end
    end
  end
  if any_claims then
    local names = {}
    for k = first, last do names[#names + 1] = 'holdfast:claim:' .. KEYS[k] end
    for i, claim in ipairs(redis.call('MGET', unpack(names))) do
      if claim then
        local since, by, tag = claim:match('^(%d+) (%S+) (%S+)$')
        claims[first + i - 1] = {since = tonumber(since), own = by == claimant, tag = tag}
      end
    end
  end
end

-- A repeat of a call whose reply was lost.
if ours == #KEYS then return {grant(KEYS, our_stamp)} end
if not next(held_for) and not next(claims) then return {grant(KEYS, new_stamp())} end

local reply, granted, taken, claimed = {0}, {}, {}, false

local function drop_claim(k)
  redis.call('DEL', 'holdfast:claim:' .. KEYS[k])
  claims[k] = nil
end

-- A holder that is foreign, or old beside the request's wait, is not about to go. The bar rises
-- with the wait so that a request cannot starve between slow holders that keep taking turns.
local function long_held(k, waited)
  return held_for[k] and held_for[k] >= math.max(50, waited / 4)
end

local function find_blocker(request)
  local waited, blocker = request[1], nil
  for i = 3, #request do
    local k = request[i]
    local claim = not taken[k] and claims[k]
    if long_held(k, waited) then return k end
    if held_for[k] or (claim and not claim.own and claim.since < now - waited) then
      blocker = blocker or k
    end
  end
  return blocker
end

-- Behind a long holder a request claims only that key: the others would sit idle for nothing.
local function leave_claims(request, blocker)
  local waited, tag = request[1], request[2]
  local stuck, since = long_held(blocker, waited), now - waited
  for i = 3, #request do
    local k = request[i]
    local claim = claims[k]
    local mine = claim and claim.own and claim.tag == tag
    if stuck and not long_held(k, waited) then
      if mine then drop_claim(k) end
    elseif mine or not claim or since < claim.since then
      redis.call('SET', 'holdfast:claim:' .. KEYS[k],
                 string.format('%d %s %s', since, claimant, tag), 'PX', claim_life)
      claims[k], claimed = {since = since, own = true, tag = tag, fresh = true}, true
    end
  end
end

local function time_left(k)
  if held_for[k] then return redis.call('PTTL', KEYS[k]) end
  -- The key is free and its claimant has been woken. If that is dead, it delays us this long.
  local name, grace = 'holdfast:claim:' .. KEYS[k], 100
  local left = redis.call('PTTL', name)
  if left > grace then redis.call('PEXPIRE', name, grace) end
  return math.min(left, grace)
end

for number, request in ipairs(cjson.decode(ARGV[5])) do
  local blocker = find_blocker(request)
  if blocker then
    reply[#reply + 1] = {number, blocker, time_left(blocker)}
    if request[1] >= claim_after then leave_claims(request, blocker) end
  else
    for i = 3, #request do
      local k = request[i]
      if not taken[k] then
        taken[k], granted[#granted + 1] = true, KEYS[k]
        if claims[k] and claims[k].own and not claims[k].fresh then drop_claim(k) end
      end
    end
  end
end
if claimed and redis.call('PTTL', 'holdfast:claimed') < tonumber(claim_life) then
  redis.call('SET', 'holdfast:claimed', '', 'PX', claim_life)
end
if granted[1] then reply[1] = grant(granted, new_stamp()) end
return reply
)lua";

// ARGV: for each holder its owner, lease and number of KEYS. Reply: for each, 1 if it has them all.
constexpr std::string_view renew = R"lua(
local reply, first = {}, 1
for i = 1, #ARGV, 3 do
  local last, intact = first + ARGV[i + 2] - 1, 1
  for k = first, last do
    if redis.pcall('HEXISTS', KEYS[k], ARGV[i]) == 1 then
      redis.call('PEXPIRE', KEYS[k], ARGV[i + 1])
    else
      intact = 0
    end
  end
  reply[#reply + 1], first = intact, last + 1
end
return reply
)lua";

// ARGV: owner, 1 to withdraw its claims too, and each key's channel. Reply: how many it held.
// The owner is the hash's only field, so HDEL is both the check and the deletion.
constexpr std::string_view release = R"lua(
local owner, withdraw, freed = ARGV[1], ARGV[2] == '1', 0
for k, key in ipairs(KEYS) do
  local changed = redis.pcall('HDEL', key, owner) == 1
  if changed then freed = freed + 1 end
  if withdraw then
    local name = 'holdfast:claim:' .. key
    if (redis.call('GET', name) or ''):match(' (%S+) ') == owner then
      changed = redis.call('DEL', name)
    end
  end
  -- Without the right to the channel the release still counts, and waiters poll.
  if changed then redis.pcall('PUBLISH', ARGV[k + 2], '0') end
end
return freed
)lua";

// ARGV: each key's channel.
// Reply: for each key its PTTL, owner, token, age, listeners and longest wait; -1 where unknown.
constexpr std::string_view inspect = R"lua(
local reply = {}
for k, key in ipairs(KEYS) do
  local fields = redis.pcall('HGETALL', key)
  local token, since = (fields[2] or ''):match('^(%d+):(%d+)$')
  local waiting = (redis.call('GET', 'holdfast:claim:' .. key) or ''):match('^%d+')
  reply[k] = {redis.call('PTTL', key), fields[1] or '', tonumber(token) or -1,
              since and now - since or -1, redis.call('PUBSUB', 'NUMSUB', ARGV[k])[2],
              waiting and now - waiting or -1}
end
return reply
)lua";

// ARGV: the token.
constexpr std::string_view raise_token = R"lua(
if (tonumber(redis.call('GET', 'holdfast:token')) or 0) < tonumber(ARGV[1]) then
  redis.call('SET', 'holdfast:token', ARGV[1])
end
return 1
)lua";

// Writes, so it fails wherever taking a lock would. It also tries every command that locking
// needs: scripts do not roll back, and one denied halfway could leave a lock that never expires.
constexpr std::string_view probe = R"lua(
local key = 'holdfast:probe'
redis.call('GET', key)
redis.call('MGET', key)
redis.call('EXISTS', key)
redis.call('PTTL', key)
redis.call('PEXPIRE', key, 1)
redis.call('HDEL', key, 'field')
redis.call('HEXISTS', key, 'field')
redis.call('HGETALL', key)
redis.call('COPY', key, 'holdfast:copy')
redis.call('DEL', key)
redis.call('HSET', key, 'field', now)
redis.call('SET', key, now)
return redis.call('DEL', key)
)lua";

Script with_clock(std::string_view lua) {
  return Script{std::string{clock}.append(lua)};
}

}  // namespace

Script::Script(std::string_view lua) : source(lua) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (EVP_Digest(lua.data(), lua.size(), digest.data(), &size, EVP_sha1(), nullptr) != 1) {
    throw ConfigError{"OpenSSL offers no SHA-1, by which Redis names scripts"};
  }
  constexpr std::string_view digits = "0123456789abcdef";
  for (const unsigned byte : std::span{digest}.first(size)) {
    sha1 += {digits[byte / 16], digits[byte % 16]};
  }
}

const Scripts& scripts() {
  static const Scripts all{
      .take = with_clock("local claim_after = " + std::to_string(claim_after.count()) +
                         std::string{take}),
      .renew = Script{renew},
      .release = Script{release},
      .inspect = with_clock(inspect),
      .raise_token = Script{raise_token},
      .probe = with_clock(probe)};
  return all;
}

}  // namespace holdfast::lock::detail
