#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace cadastre {

// The numbers are the `error_code` of the REST API; the first three digits are the HTTP status.
// A registry may answer with a code that has no name here.
enum class ErrorCode : int {
  kBadInput = 400,
  kUnauthenticated = 401,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kNotAcceptable = 406,
  kRequestTimeout = 408,
  kConflict = 409,
  kTooLarge = 413,
  kUnsupportedMediaType = 415,
  kMisdirected = 421,
  kUnprocessable = 422,
  kTooManyRequests = 429,
  kHeadersTooLarge = 431,
  kInternal = 500,
  kUnavailable = 503,

  kSubjectNotFound = 40401,
  kVersionNotFound = 40402,
  kSchemaNotFound = 40403,
  kSubjectSoftDeleted = 40404,
  kSubjectNotSoftDeleted = 40405,
  kVersionSoftDeleted = 40406,
  kVersionNotSoftDeleted = 40407,
  kConfigNotFound = 40408,
  kModeNotFound = 40409,
  kAssociationNotFound = 40410,
  kRegistryNotFound = 40490,
  kIncompatibleSchema = 40901,
  kAssociationExists = 40902,
  kSubjectHasAssociation = 40904,
  kAssociationFrozen = 40908,
  kRegistryExists = 40990,
  kRegistryNotEmpty = 40991,
  kInvalidSchema = 42201,
  kInvalidVersion = 42202,
  kInvalidLevel = 42203,
  kInvalidMode = 42204,
  kNotPermitted = 42205,
  kReferenced = 42206,
  kInvalidSubject = 42208,
  kSchemaTooLarge = 42209,
  kInvalidRuleSet = 42210,
  kContextNotEmpty = 42211,
  kInvalidAssociation = 42212,
  kInvalidRegistryName = 42290,
  kComparisonTimedOut = 42291,
  kInvalidData = 42292,
  kStoreFailed = 50001,
};

// A place in a text, counted from 1. Zero means unknown.
struct Position {
  int line = 0;
  int column = 0;
};

// An expected failure. `message` is complete, place included; `position` repeats the place for
// programs.
struct Error {
  ErrorCode code = ErrorCode::kInternal;
  std::string message;
  Position position = {};
};

// A value or the reason that there is none. Asking for the side that is absent throws
// std::bad_variant_access.
template <typename T>
class [[nodiscard]] Result {
 public:
  template <typename U = T>
    requires std::is_convertible_v<U&&, T>
  Result(U&& value) : state_(std::in_place_index<0>, std::forward<U>(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  bool ok() const { return state_.index() == 0; }
  explicit operator bool() const { return ok(); }

  T& value() & { return std::get<0>(state_); }
  const T& value() const& { return std::get<0>(state_); }
  T value() && { return std::get<0>(std::move(state_)); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(*this).value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

  const Error& error() const& { return std::get<1>(state_); }
  Error error() && { return std::get<1>(std::move(state_)); }

 private:
  std::variant<T, Error> state_;
};

// Success, written `return {};`, or an error.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  bool ok() const { return !error_; }
  explicit operator bool() const { return ok(); }
  void value() const {}

  const Error& error() const& { return error_.value(); }
  Error error() && { return std::move(error_).value(); }

 private:
  std::optional<Error> error_;
};

}  // namespace cadastre
