holdfast_library(client PRIVATE holdfast::base Boost::url CURL::libcurl)

holdfast_test(client LIBRARIES holdfast::client holdfast::http holdfast::test_support)
