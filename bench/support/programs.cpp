#include "support/programs.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace bench {

namespace fs = std::filesystem;

double Finished::reported_seconds() const {
  const std::size_t equals = output.find('=', output.rfind("runtime"));
  return equals == std::string::npos ? 0 : std::strtod(output.c_str() + equals + 1, nullptr);
}

double Finished::number_after(const std::string& words) const {
  const std::size_t place = output.rfind(words);
  return place == std::string::npos ? 0 : std::strtod(output.c_str() + place + words.size(), nullptr);
}

bool Finished::printed(const std::string& number) const {
  return output.find(' ' + number + '\n') != std::string::npos || output.starts_with(number + '\n');
}

Finished run_program(const fs::path& program, const std::string& arguments) {
  Finished finished;
  const auto start = std::chrono::steady_clock::now();
  if (std::FILE* const pipe = popen(("'" + program.string() + "' " + arguments + " 2> /dev/null").c_str(), "r")) {
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) finished.output += static_cast<char>(c);
    pclose(pipe);
  }
  finished.wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return finished;
}

std::optional<fs::path> find_peer(const char* variable, const std::string& program) {
  const char* const folder = std::getenv(variable);
  if (folder == nullptr || program.empty() || !fs::exists(fs::path(folder) / program)) return std::nullopt;
  return fs::path(folder) / program;
}

const fs::path& scratch_folder() {
  static const struct Folder {
    Folder() { fs::create_directories(path); }
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
    fs::path path = fs::temp_directory_path() / ("cobble-bench-" + std::to_string(getpid()));
  } folder;
  return folder.path;
}

} // namespace bench
