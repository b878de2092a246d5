cadastre_library(base Boost::json OpenSSL::Crypto Threads::Threads)
