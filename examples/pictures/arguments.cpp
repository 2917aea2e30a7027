#include "pictures/arguments.hpp"

#include "support/arguments.hpp"

#include <CLI/CLI.hpp>

#include <cmath>

namespace pictures {

ImageArguments parse_image(int argc, char** argv) {
  ImageArguments arguments;
  CLI::App app("Blurs, finds the edges in, or rotates a PNG or JPEG.");
  app.require_subcommand(1);
  const auto add = [&](const char* name, const char* description) {
    CLI::App* const command = app.add_subcommand(name, description);
    command->add_option("IN", arguments.in, "The picture to read")->required();
    command->add_option("OUT", arguments.out, "The .png or .jpg to write")->required();
    command->add_flag("--json", arguments.json, "Print JSON");
    return command;
  };
  add("blur", "A Gaussian blur")
      ->add_option("--sigma", arguments.sigma, "Its width in pixels")
      ->capture_default_str()
      ->check(CLI::Range(0.1, 1000.0));
  add("edges", "The strength of Sobel's gradient");
  add("rotate", "A turn about the centre")
      ->add_option("--degrees", arguments.degrees, "Anticlockwise")
      ->capture_default_str()
      ->check(CLI::Range(-360.0, 360.0));
  app.callback([&] {
    if (std::isnan(arguments.sigma + arguments.degrees))
      throw CLI::ValidationError("--sigma and --degrees must be numbers");
  });
  program::parse(app, argc, argv);
  arguments.command = app.get_subcommands().front()->get_name();
  return arguments;
}

HeatArguments parse_heat(int argc, char** argv) {
  HeatArguments arguments;
  CLI::App app("Lets three hot discs spread over an insulated plate, and writes its picture.");
  app.add_option("OUT", arguments.out, "The .png or .jpg to write")->required();
  app.add_option("--size", arguments.size, "The plate's side in cells")
      ->capture_default_str()
      ->check(CLI::Range(1, 16384));
  app.add_option("--steps", arguments.steps, "Time steps")->capture_default_str()->check(CLI::NonNegativeNumber);
  app.add_flag("--json", arguments.json, "Print JSON");
  program::parse(app, argc, argv);
  return arguments;
}

SimulationArguments parse_simulation(const char* description, const char* steps_description, int argc, char** argv) {
  SimulationArguments arguments;
  CLI::App app(description);
  app.add_option("OUT", arguments.out, "The .png or .jpg of the middle plane")->required();
  app.add_option("--size", arguments.size, "The cube's side in cells")
      ->capture_default_str()
      ->check(CLI::Range(32, 16384));
  app.add_option("--steps", arguments.steps, steps_description)->check(CLI::PositiveNumber);
  app.add_flag("--json", arguments.json, "Print JSON");
  program::parse(app, argc, argv);
  return arguments;
}

} // namespace pictures
