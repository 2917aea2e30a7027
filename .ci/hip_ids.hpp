// What a kernel asks AMD's device library about its place. Left as calls, these would spoil the count of its registers.
#pragma once

#define COBBLE_ID(name, value)                                                                                         \
  extern "C" __attribute__((device, always_inline)) inline unsigned long name(unsigned) { return value; }

COBBLE_ID(__ockl_get_local_id, __builtin_amdgcn_workitem_id_x())
COBBLE_ID(__ockl_get_group_id, __builtin_amdgcn_workgroup_id_x())
COBBLE_ID(__ockl_get_local_size, __builtin_amdgcn_workgroup_size_x())
COBBLE_ID(__ockl_get_num_groups, __builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x())
