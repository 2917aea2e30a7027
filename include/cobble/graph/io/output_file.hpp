#pragma once

#include <cobble/base/immortal.hpp>
#include <cobble/graph/io/text_file.hpp>

#include <mutex>
#include <random>
#include <set>

namespace cobble::graph::detail {

inline constexpr const char* writing = "graph::write";

/// The files that are not yet whole, for a program that is about to end without unwinding.
struct Drafts {
  static Drafts& all() {
    static Immortal<Drafts> drafts;
    return *drafts;
  }

  /// No draft is made or renamed while the lock is held.
  [[nodiscard]] static std::unique_lock<std::mutex> remove_all() {
    std::unique_lock lock(all().mutex);
    for (const std::string& path : all().paths) static_cast<void>(std::remove(path.c_str()));
    return lock;
  }

  std::mutex mutex;
  std::set<std::string> paths;
};

/// A file that appears whole or not at all: it is written under another name until `commit`. Standard output
/// ("-"), devices and pipes cannot be replaced, and are written directly.
class OutputFile {
public:
  explicit OutputFile(const std::string& path) : name_(path), target_(path) {
    namespace fs = std::filesystem;
    if (path == "-") return;
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    const bool replaces = fs::is_regular_file(status);
    if (replaces) target_ = fs::canonical(path).string(); // Through links, as a plain write goes.
    if (replaces || !fs::exists(status)) draft_ = join(target_, ".partial-", std::random_device()());
    if (draft_.empty()) {
      opened_.reset(std::fopen(path.c_str(), "wb"));
    } else {
      const std::scoped_lock lock(Drafts::all().mutex);
      opened_.reset(std::fopen(draft_.c_str(), "wbx"));
      if (opened_) Drafts::all().paths.insert(draft_);
    }
    if (!opened_) refuse(last_system_error());
    if (replaces) fs::permissions(draft_, status.permissions(), absent);
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    opened_.reset();
    const std::scoped_lock lock(Drafts::all().mutex);
    if (Drafts::all().paths.erase(draft_) > 0) static_cast<void>(std::remove(draft_.c_str()));
  }

  /// Appends text, characters and integers.
  template <class... Parts> void print(const Parts&... parts) {
    (append(parts), ...);
    if (buffer_.size() >= 1 << 16) drain();
  }

  template <class T> void write_array(const std::vector<T>& values) { put(values.data(), values.size() * sizeof(T)); }

  /// Once this returns, nothing but the renaming can fail.
  void close() {
    drain();
    if ((name_ == "-" ? std::fflush(stdout) : std::fclose(opened_.release())) != 0) refuse(last_system_error());
  }

  /// Follows `close`.
  void commit() {
    std::error_code error;
    const std::scoped_lock lock(Drafts::all().mutex);
    if (!draft_.empty()) std::filesystem::rename(draft_, target_, error);
    if (error) refuse(error.message());
    Drafts::all().paths.erase(draft_);
  }

private:
  template <class T> void append(const T& part) {
    if constexpr (std::integral<T> && !std::same_as<T, char>) {
      char digits[24];
      buffer_.append(digits, std::to_chars(digits, digits + sizeof(digits), part).ptr);
    } else {
      buffer_ += part;
    }
  }

  void drain() {
    put(buffer_.data(), buffer_.size());
    buffer_.clear();
  }

  void put(const void* bytes, std::size_t size) {
    if (size > 0 && std::fwrite(bytes, 1, size, name_ == "-" ? stdout : opened_.get()) != size)
      refuse(last_system_error());
  }

  [[noreturn]] void refuse(const std::string& cause) const { fail(writing, "cannot write '", name_, "': ", cause); }

  std::string name_;
  std::string target_;
  std::string draft_;
  OpenFile opened_;
  std::string buffer_;
};

} // namespace cobble::graph::detail
