cadastre_library(auth cadastre_base OpenSSL::Crypto spdlog::spdlog)
