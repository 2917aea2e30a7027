#pragma once

#include "io/arguments.hpp"

#include <cobble/model/device/device.hpp>

namespace io {

namespace model = cobble::model;

void bound(const Arguments& arguments);
void curve(const Arguments& arguments);

void play(const Arguments& arguments);
void solve(const Arguments& arguments);
void partition(const Arguments& arguments);
void dot(const Arguments& arguments);

void devices(const Arguments& arguments);
void tile(const Arguments& arguments);
void occupancy(const Arguments& arguments);
void roofline(const Arguments& arguments);
void access(const Arguments& arguments);

model::Device device_of(const Arguments& arguments);

/// That of Kokkos's default execution space. With `with_rates`, those that it does not tell are measured.
model::Device live_device(bool with_rates);

} // namespace io
