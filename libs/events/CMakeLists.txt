holdfast_library(events PUBLIC holdfast::base PRIVATE holdfast::store PkgConfig::RdKafka)

holdfast_test(events LIBRARIES holdfast::events holdfast::store holdfast::test_support)
