// The phone frame on trial, for `aofit stress`.
#pragma once

#include "phone/frame.h"
#include "verify/trial.h"

// In bounding radii: what a prop of 0.4 m meets among twelve on a floor of 4 m.
#define PHONE_TYPICAL_CELL 0.16

typedef struct {
    const Phone *phone;
    PhoneSettings settings; // `cell` is in bounding radii; 0 takes PHONE_TYPICAL_CELL
} PhoneSubject;

// Each caster is drawn alone, on floors of the size at which the default settings give that cell.
// `subject` must outlive the result.
Entrant phone_entrant(const PhoneSubject *subject, Precision precision);
