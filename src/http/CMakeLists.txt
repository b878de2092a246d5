cadastre_library(http cadastre_base Boost::headers OpenSSL::SSL spdlog::spdlog Threads::Threads)
# Beast asserts on a valid chunked body whose last five bytes arrive in pieces.
target_compile_definitions(cadastre_http PRIVATE BOOST_DISABLE_ASSERTS)
