#include "reservation_search.hpp"

#include <set>

#include "tables.hpp"

namespace holdfast::store {
namespace {

// The indexes are split by status or stage, so a page is the first of the first rows of each part.
// $4: the value to walk. $5, $6, $7: a host, a resource and a status to check. $8: the parts.
std::string walk(const std::string& candidates) {
  return R"sql(
    SELECT id FROM unnest($8) AS part, LATERAL (
      SELECT id FROM ()sql" +
         candidates + R"sql( OFFSET 0) AS candidate
       WHERE ($5 IS NULL OR $5 = (SELECT host_id FROM reservations WHERE id = candidate.id))
         AND ($6 IS NULL OR $6 IN (SELECT resource_id FROM reservation_items
                                    WHERE reservation_id = candidate.id ORDER BY position))
         AND ($7 IS NULL OR $7 = (SELECT status FROM reservations WHERE id = candidate.id))
       LIMIT $3) AS first
     ORDER BY id LIMIT $3)sql";
}

// `= ANY` keeps the first column in the sort key, so that no other index can stand in.
struct Walks {
  std::string by_status = walk(R"sql(
    SELECT id FROM reservations WHERE status = ANY (ARRAY[part]) AND id > $1 AND id < $2
     ORDER BY status, id)sql");
  std::string by_customer = walk(R"sql(
    SELECT id FROM reservations
     WHERE customer_id = ANY (ARRAY[$4]) AND status = part AND id > $1 AND id < $2
     ORDER BY customer_id, id)sql");
  std::string by_host = walk(R"sql(
    SELECT id FROM reservations
     WHERE host_id = ANY (ARRAY[$4]) AND host_id IS NOT NULL AND status = part
       AND id > $1 AND id < $2
     ORDER BY host_id, id)sql");
  std::string by_resource = walk(R"sql(
    SELECT DISTINCT resource_id, reservation_id AS id FROM reservation_items
     WHERE resource_id = ANY (ARRAY[$4]) AND stage = part
       AND reservation_id > $1 AND reservation_id < $2
     ORDER BY resource_id, reservation_id)sql");
};

bool resource_narrows_most(Database& database, const ReservationFilter& filter) {
  // Holds are short, so those that are pending do not grow with history.
  if (!filter.resource || filter.customer || filter.status == ReservationStatus::pending) {
    return false;
  }
  if (!filter.host) return true;
  // A host who asks about another's resource must not have all its history read.
  const auto resource = find_resource(database, *filter.resource);
  return resource && resource->settings.host == filter.host;
}

}  // namespace

ReservationSearch plan_search(Database& database, const ReservationFilter& filter) {
  static const Walks walks;
  const bool by_resource = resource_narrows_most(database, filter);
  std::set<std::string> parts;
  for (const std::string_view name : names(ReservationStatus{})) {
    const auto status = *from_name<ReservationStatus>(name);
    if (filter.status.value_or(status) != status) continue;
    parts.insert(by_resource ? stage_of(status) : std::string(name));
  }

  ReservationFilter rest = filter;
  if (!by_resource || filter.status != ReservationStatus::confirmed) rest.status.reset();
  const std::string* sql = &walks.by_status;
  std::string walked;
  if (by_resource) {
    sql = &walks.by_resource;
    walked = std::exchange(rest.resource, std::nullopt)->text;
  } else if (filter.customer) {
    sql = &walks.by_customer;
    walked = filter.customer->text;
  } else if (filter.host) {
    sql = &walks.by_host;
    walked = std::exchange(rest.host, std::nullopt)->text;
  }
  return {.sql = sql->c_str(),
          .parameters = pg::parameters(walked, rest.host, rest.resource, rest.status) +
                        pg::Arrays::of(parts)};
}

}  // namespace holdfast::store
