#include "setup.hpp"

#include <algorithm>
#include <utility>

#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include "holdfast/client/encoding.hpp"

namespace holdfast::providers {

Setup::Setup(const base::Settings& settings, std::stop_token stop)
    : settings_(&settings),
      stop_(std::move(stop)),
      live_(settings.one_of("PAYMENT_MODE", {"live", "test"}) == "live") {}

bool Setup::has_keys(std::initializer_list<std::string_view> keys) const {
  const auto is_set = [this](std::string_view key) { return !settings_->list(key).empty(); };
  const auto* const set = std::ranges::find_if(keys, is_set);
  if (set == keys.end()) return false;
  if (const auto* const unset = std::ranges::find_if_not(keys, is_set); unset != keys.end()) {
    throw base::SettingsError{*unset, "must be set, since HOLDFAST_" + std::string{*set} + " is"};
  }
  return true;
}

std::string Setup::base_url(std::string_view name, std::string_view fallback) const {
  using enum boost::urls::scheme;
  std::string text = settings_->text(name, fallback);
  const auto url = boost::urls::parse_absolute_uri(text);
  if (!url || (url->scheme_id() != https && url->scheme_id() != http) || url->host().empty() ||
      url->has_query()) {
    throw base::SettingsError{name, "must be a URL such as " + std::string{fallback}};
  }
  if (live_ && url->scheme_id() == http && !client::is_loopback(text)) {
    throw base::SettingsError{name, "must be https, since live keys are sent to it"};
  }
  if (text.ends_with('/')) text.pop_back();
  return text;
}

}  // namespace holdfast::providers
