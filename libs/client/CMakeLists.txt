holdfast_library(client PRIVATE holdfast::base Boost::url CURL::libcurl)
