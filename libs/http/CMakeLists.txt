holdfast_library(http PUBLIC holdfast::base PRIVATE Boost::headers Boost::url)

holdfast_test(http LIBRARIES holdfast::http holdfast::test_support)
