#pragma once

// Peers that are programs of their own.

#include <filesystem>
#include <optional>
#include <string>

namespace bench {

struct Finished {
  /// The time that follows "runtime", as each of them prints it.
  [[nodiscard]] double reported_seconds() const;
  /// The number that follows the last such words, or 0.
  [[nodiscard]] double number_after(const std::string& words) const;
  [[nodiscard]] bool printed(const std::string& number) const;

  std::string output;
  double wall_seconds = 0;
};

Finished run_program(const std::filesystem::path& program, const std::string& arguments);

/// The program in the folder that an environment variable names, if it is there.
std::optional<std::filesystem::path> find_peer(const char* variable, const std::string& program);

/// A folder for the graphs that the programs read. It is removed at exit.
const std::filesystem::path& scratch_folder();

} // namespace bench
