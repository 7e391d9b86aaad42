"""The parts of VLFeat 0.9.21 that the peers call, after its headers dsift.h, gmm.h and fisher.h."""

import ctypes
from collections.abc import Iterator
from ctypes import POINTER, c_double, c_float, c_int, c_size_t, c_void_p
from typing import NamedTuple

import numpy as np
from numpy.ctypeslib import as_array

from bench.peers import Array

BIN_SIZES = (4, 6, 8, 10, 12)
LEAST_CONTRAST = 0.005
VL_TYPE_FLOAT = 1
VL_GMM_KMEANS = 0


class Mixture(NamedTuple):
    """Gaussians with diagonal covariances, one in each row."""

    weights: Array
    means: Array
    variances: Array


class DsiftFilter(ctypes.Structure):
    """The leading fields of VlDsiftFilter, whose accessors are inline and so cannot be called."""

    _fields_ = (
        ("image_size", c_int * 2),
        ("step", c_int * 2),
        ("bound_min", c_int * 2),
        ("bound_max", c_int * 2),
        ("geometry", c_int * 5),
        ("use_flat_window", c_int),
        ("window_size", c_double),
        ("n_frames", c_int),
        ("descriptor_size", c_int),
        ("frames", POINTER(c_double)),
        ("descriptors", POINTER(c_float)),
    )


# Arguments are passed as ctypes values, or as int where C takes one.
library = ctypes.CDLL("libvl.so.1")
library.vl_dsift_new_basic.restype = POINTER(DsiftFilter)
library.vl_gmm_new.restype = c_void_p
GMM_GETTERS = (library.vl_gmm_get_priors, library.vl_gmm_get_means, library.vl_gmm_get_covariances)
for getter in GMM_GETTERS:
    getter.restype = POINTER(c_float)


def floats(array: Array) -> c_void_p:
    assert array.dtype == np.float32 and array.flags.c_contiguous
    return c_void_p(array.ctypes.data)


def smooth(image: Array, sigma: float) -> Array:
    height, width = map(c_size_t, image.shape)
    out = np.empty_like(image)
    deviation = c_double(sigma)
    library.vl_imsmooth_f(
        floats(out), width, floats(image), width, height, width, deviation, deviation
    )
    return out


def dense_sift(
    image: Array, step: int, bins: tuple[int, ...] = BIN_SIZES
) -> Iterator[tuple[Array, Array, Array]]:
    """Descriptors with their centres' x and y, by bin size, with the conventions of vl_phow.
    They are views of VLFeat's memory, valid until the next are asked for."""
    height, width = image.shape
    for size in bins:
        margin = 3 * (max(bins) - size) // 2
        if margin + 3 * size >= min(height, width):
            continue
        pointer = library.vl_dsift_new_basic(width, height, step, size)
        sift = pointer.contents
        sift.bound_min[:] = margin, margin
        sift.use_flat_window = True
        sift.window_size = 1.5
        library._vl_dsift_update_buffers(pointer)
        smoothed = smooth(image, size / 6)
        library.vl_dsift_process(pointer, floats(smoothed))

        x, y, _, contrast = as_array(sift.frames, (sift.n_frames, 4)).T
        descriptors = as_array(sift.descriptors, (sift.n_frames, sift.descriptor_size))
        descriptors[contrast < LEAST_CONTRAST] = 0
        yield descriptors, x, y
        library.vl_dsift_delete(pointer)


def fit_mixture(points: Array, modes: int, iterations: int) -> Mixture:
    count, dims = points.shape
    gmm = c_void_p(library.vl_gmm_new(VL_TYPE_FLOAT, c_size_t(dims), c_size_t(modes)))
    library.vl_gmm_set_initialization(gmm, VL_GMM_KMEANS)
    library.vl_gmm_set_max_num_iterations(gmm, c_size_t(iterations))
    library.vl_gmm_cluster(gmm, floats(points), c_size_t(count))
    shapes = ((modes,), (modes, dims), (modes, dims))
    mixture = Mixture(
        *(as_array(get(gmm), shape).copy() for get, shape in zip(GMM_GETTERS, shapes, strict=True))
    )
    library.vl_gmm_delete(gmm)
    return mixture


def fisher_sum(points: Array, mixture: Mixture) -> Array:
    """The points' Fisher vectors, summed and not normalised."""
    modes, dims = mixture.means.shape
    mean = np.empty(2 * modes * dims, np.float32)
    model = floats(mixture.means), c_size_t(dims), c_size_t(modes), floats(mixture.variances)
    data = floats(points), c_size_t(len(points))
    library.vl_fisher_encode(floats(mean), VL_TYPE_FLOAT, *model, floats(mixture.weights), *data, 0)
    return mean * len(points)
