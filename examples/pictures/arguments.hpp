#pragma once

#include <string>

namespace pictures {

struct ImageArguments {
  std::string command;
  std::string in;
  std::string out;
  double sigma = 3;
  double degrees = 30;
  bool json = false;
};

struct HeatArguments {
  std::string out;
  int size = 512;
  int steps = 2000;
  bool json = false;
};

struct SimulationArguments {
  std::string out;
  int size = 128;
  int steps = 0; ///< If 0, the program chooses.
  bool json = false;
};

ImageArguments parse_image(int argc, char** argv);
HeatArguments parse_heat(int argc, char** argv);
SimulationArguments parse_simulation(const char* description, const char* steps_description, int argc, char** argv);

} // namespace pictures
