holdfast_library(domain)
holdfast_test(domain LIBRARIES holdfast::domain)
