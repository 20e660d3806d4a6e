holdfast_library(base
  PUBLIC prometheus-cpp::core Threads::Threads
  PRIVATE Boost::json OpenSSL::Crypto spdlog::spdlog)
set_source_files_properties(src/process.cpp PROPERTIES
  COMPILE_DEFINITIONS HOLDFAST_VERSION="${PROJECT_VERSION}")

holdfast_test(base LIBRARIES holdfast::base holdfast::test_support)
