add_executable(lock_worker peers/worker.cpp)
target_link_libraries(lock_worker PRIVATE holdfast::lock)
holdfast_warnings(lock_worker)

add_library(lock_test_support STATIC support/fixture.cpp support/proxy.cpp support/server.cpp)
target_include_directories(lock_test_support PUBLIC support ../src)
target_link_libraries(lock_test_support
  PUBLIC holdfast::lock holdfast::test_support GTest::gtest PRIVATE hiredis::hiredis OpenSSL::SSL)
target_compile_options(lock_test_support PRIVATE -O0)
holdfast_warnings(lock_test_support)

file(GLOB suite CONFIGURE_DEPENDS suite/*.cpp)
holdfast_test(lock SOURCES ${suite} LIBRARIES lock_test_support)
add_dependencies(lock_test lock_worker)

holdfast_test(lock_consumer SOURCES consumer_test.cpp LIBRARIES lock_test_support TIMEOUT 900)
target_compile_definitions(lock_consumer_test
  PRIVATE COMPILER_LAUNCHER="${CMAKE_CXX_COMPILER_LAUNCHER}")

holdfast_test(lock_redisson SOURCES redisson_test.cpp LIBRARIES lock_test_support)

set(peer ${CMAKE_CURRENT_SOURCE_DIR}/peers/peer)
add_test(NAME lock_valkey COMMAND ${peer} with-valkey $<TARGET_FILE:lock_test>)
add_test(NAME lock_peers COMMAND ${peer} install)
set_tests_properties(lock_peers PROPERTIES FIXTURES_SETUP lock_peers)
set_tests_properties(lock_redisson lock_valkey PROPERTIES FIXTURES_REQUIRED lock_peers TIMEOUT 300)
