#pragma once

#include <cobble/base/immortal.hpp>
#include <cobble/model/device/device.hpp>

#include <map>
#include <mutex>

namespace cobble::detail {

/// Asks each device for its limits once, since the drivers take far longer over that than over a launch.
template <class Key, class Query> const model::Device& cached_device(const Key& key, Query query) {
  static const Immortal<std::mutex> mutex;
  static const Immortal<std::map<Key, model::Device>> devices;
  const std::scoped_lock lock(*mutex);
  const auto known = devices->find(key);
  return known != devices->end() ? known->second : devices->emplace(key, query()).first->second;
}

} // namespace cobble::detail
