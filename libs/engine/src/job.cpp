#include "job.hpp"

#include <algorithm>

namespace holdfast::engine {

Needs Job::ask(const WorkingSet& known, Reads& missing) {
  Needs needs(known, missing);
  submission.command.name_needs(needs);
  for (const Key& key : needs.keys()) {
    const auto place = std::ranges::lower_bound(keys, key);
    if (place != keys.end() && *place == key) continue;
    key_names.insert(key_names.begin() + (place - keys.begin()), key.name());
    keys.insert(place, key);
  }
  return needs;
}

}  // namespace holdfast::engine
