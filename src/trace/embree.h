// The few calls that differ between Embree 3 and Embree 4.
#pragma once

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>

typedef struct RTCRayQueryContext EmbreeContext;

#define embree_context_init rtcInitRayQueryContext
#define EMBREE_OCCLUDED_ARGUMENTS(context_, flags_)                                    \
    &(struct RTCOccludedArguments)                                                     \
    {                                                                                  \
        .flags = (flags_), .feature_mask = RTC_FEATURE_FLAG_ALL, .context = (context_) \
    }
#define embree_occluded1(scene, context, ray) \
    rtcOccluded1(scene, ray, EMBREE_OCCLUDED_ARGUMENTS(context, RTC_RAY_QUERY_FLAG_INCOHERENT))
#define embree_occluded(width, valid, scene, context, rays) \
    rtcOccluded##width(valid, scene, rays,                  \
                       EMBREE_OCCLUDED_ARGUMENTS(context, RTC_RAY_QUERY_FLAG_INCOHERENT))
#define embree_intersect1(scene, context_, ray)                                         \
    rtcIntersect1(scene, ray,                                                           \
                  &(struct RTCIntersectArguments){.feature_mask = RTC_FEATURE_FLAG_ALL, \
                                                  .context = (context_)})
#else
#include <embree3/rtcore.h>

typedef struct RTCIntersectContext EmbreeContext;

#define embree_context_init rtcInitIntersectContext
#define embree_occluded1 rtcOccluded1
#define embree_occluded(width, valid, scene, context, rays) \
    rtcOccluded##width(valid, scene, context, rays)
#define embree_intersect1 rtcIntersect1
#endif

#include "scene/ray.h"

static inline struct RTCRay embree_ray(Ray ray, double reach)
{
    return (struct RTCRay){.org_x = ray.origin.x,
                           .org_y = ray.origin.y,
                           .org_z = ray.origin.z,
                           .dir_x = ray.direction.x,
                           .dir_y = ray.direction.y,
                           .dir_z = ray.direction.z,
                           .tfar = reach,
                           .mask = ~0u};
}
