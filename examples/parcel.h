#pragma once

#include <cadastre/avro_mapping.h>

#include <cstdint>
#include <optional>
#include <string>

struct Parcel {
  std::string code;
  int32_t grams = 0;
  std::optional<std::string> note;
};

inline void avro_mapping(cadastre::avro::Fields<Parcel>& fields) {
  fields.add("code", &Parcel::code).add("grams", &Parcel::grams).add("note", &Parcel::note);
}

inline constexpr char kParcelSchema[] = R"({
  "type": "record", "name": "Parcel", "namespace": "post",
  "fields": [
    {"name": "code", "type": "string"},
    {"name": "grams", "type": "int"},
    {"name": "note", "type": ["null", "string"], "default": null}
  ]
})";
