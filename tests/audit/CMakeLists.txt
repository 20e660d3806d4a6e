holdfast_test(audit SOURCES audit_test.cpp history.cpp
  LIBRARIES holdfast::base holdfast::engine holdfast::test_support holdfast::wire PostgreSQL::PostgreSQL)
if(BUILD_TESTING)
  add_dependencies(audit_test holdfast)
endif()
