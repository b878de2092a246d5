#pragma once

#include <cadastre/client.h>
#include <cadastre/serde.h>

#include <functional>
#include <stdexcept>
#include <string>

// Reads a parcel, makes it one gram heavier and writes it again, so that both directions show in
// the result.
using Relay = std::function<cadastre::Payload(const cadastre::Payload&)>;

Relay avro_relay(const cadastre::Client& client, const cadastre::SerializerSettings& settings,
                 const std::string& schema);
Relay generated_relay(const cadastre::Client& client, const cadastre::SerializerSettings& settings);
Relay dynamic_relay(const cadastre::Client& client, const cadastre::SerializerSettings& settings);

template <typename T>
T must(cadastre::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(result).value();
}
