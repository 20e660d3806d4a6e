#include "holdfast/events/config.hpp"

#include <fstream>

namespace holdfast::events {

Config Config::from(const base::Settings& settings) {
  Config config;
  config.brokers = settings.required("KAFKA_BROKERS");
  config.topic = settings.text("KAFKA_TOPIC", config.topic);
  if (config.topic.size() > 249 ||
      config.topic.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") !=
          std::string::npos) {
    throw base::SettingsError{"KAFKA_TOPIC", "must match [A-Za-z0-9._-]{1,249}"};
  }
  config.partitions = static_cast<int>(
      settings.integer("KAFKA_PARTITIONS", config.partitions, {.min = 1, .max = 1000}));
  config.replication = static_cast<int>(
      settings.integer("KAFKA_REPLICATION", config.replication, {.min = 1, .max = 15}));
  config.security_protocol = settings.one_of("KAFKA_SECURITY_PROTOCOL",
                                             {"plaintext", "ssl", "sasl_plaintext", "sasl_ssl"});

  // A setting that would be ignored means that the connection is less safe than was intended.
  config.ca_file = settings.text("KAFKA_CA_FILE", "");
  if (!config.ca_file.empty()) {
    if (!config.security_protocol.ends_with("ssl")) {
      throw base::SettingsError{"KAFKA_CA_FILE",
                                "needs HOLDFAST_KAFKA_SECURITY_PROTOCOL to be ssl or sasl_ssl"};
    }
    if (!std::ifstream{config.ca_file}) {
      throw base::SettingsError{"KAFKA_CA_FILE", "names a file that cannot be read"};
    }
  }
  if (config.security_protocol.starts_with("sasl")) {
    config.sasl_mechanism =
        settings.one_of("KAFKA_SASL_MECHANISM", {"SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"});
    config.sasl_username = settings.required("KAFKA_SASL_USERNAME");
    config.sasl_password = settings.required_secret("KAFKA_SASL_PASSWORD");
  } else if (settings.find("KAFKA_SASL_USERNAME")) {
    throw base::SettingsError{
        "KAFKA_SASL_USERNAME",
        "needs HOLDFAST_KAFKA_SECURITY_PROTOCOL to be sasl_ssl or sasl_plaintext"};
  }
  return config;
}

}  // namespace holdfast::events
