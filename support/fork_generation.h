// HEAD
#pragma once

// How many forks lie between the process that loaded the driver and this one.
extern unsigned fork_generation;
