holdfast_library(events PUBLIC holdfast::base PRIVATE holdfast::store PkgConfig::RdKafka)
