#pragma once

#include "holdfast/domain/needs.hpp"

namespace holdfast {

struct CreateResource {
  ResourceId id;
  ResourceKind kind = ResourceKind::stock;
  Currency currency;
  ResourceSettings settings;

  void needs(Needs& needs) const { needs.resource(id); }

  [[nodiscard]] Outcome decide(const WorkingSet& state, Instant now) const {
    if (const auto checked = settings.check(kind); !checked) return refusal_of(checked);
    if (state.resources.find(id) != nullptr) {
      return refuse(Code::already_exists, "resource " + id.text + " exists");
    }
    Decision decision{
        .resource = Resource{
            .id = id, .kind = kind, .currency = currency, .settings = settings, .created_at = now}};
    decision.emit(EventType::resource_created);
    return decision;
  }
};

}  // namespace holdfast
