/* All that a plugin needs. */
#pragma once

#include <microtome/base.h>
#include <microtome/image.h>
#include <microtome/matrix.h>
#include <microtome/node.h>
#include <microtome/param.h>
#include <microtome/plugin.h>
#include <microtome/random.h>
#include <microtome/ranking.h>
#include <microtome/reader.h>
#include <microtome/state.h>
#include <microtome/subset.h>
#include <microtome/training.h>
