#pragma once

#include "holdfast/domain/needs.hpp"

namespace holdfast {

struct SetLike {
  Like like;

  void needs(Needs& needs) const {
    needs.resource(like.resource);
    needs.like(like.resource, like.customer);
  }

  [[nodiscard]] Outcome decide(const WorkingSet& state, Instant /*now*/) const {
    const Resource* resource = state.resources.find(like.resource);
    if (resource == nullptr) return not_found("resource", like.resource.text);
    const Like* before = state.likes.find({like.resource, like.customer});

    Decision decision{.resource = *resource};
    if (like.liked != (before != nullptr && before->liked)) {
      decision.like = like;
      decision.resource->likes += like.liked ? 1 : -1;
      decision.emit(like.liked ? EventType::resource_liked : EventType::resource_unliked);
    }
    return decision;
  }
};

}  // namespace holdfast
