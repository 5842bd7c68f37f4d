#version 100
// Skins and lighting. Skins are worked out for each pixel, so they are sharp at any size.

precision highp float;

uniform vec3 ToSun;
uniform vec3 ToEye;

varying vec3 paint;
varying vec2 uv;
varying vec4 surface;

// From 0 at whole numbers up to 0.5 between them.
float wave(float x) {
    return abs(fract(x + 0.5) - 0.5);
}

// 1 where `edge` is negative, 0 where it is positive, and soft in between.
float inside(float edge) {
    return 1.0 - smoothstep(-0.02, 0.02, edge);
}

// `along` is in cells from the snout, and `across` in cells from the backbone. The marking is
// positive where it is pale, and negative where it is dark.
float marking(float seat, float along, float across) {
    float side = abs(across);
    if (seat < 0.5) { // diamonds
        float diamond = wave(along) + side * 1.2;
        return 1.8 * inside(diamond - 0.26) - inside(diamond - 0.44);
    }
    if (seat < 1.5) // bands
        return 1.9 * inside(wave(along) - 0.09) - inside(wave(along) - 0.22);
    if (seat < 2.5) // a zigzag
        return -inside(abs(across - (wave(along * 1.5) - 0.25) * 0.8) - 0.11);
    if (seat < 3.5) // spots
        return -inside(length(vec2(wave(along * 1.5 + step(0.0, across) * 0.5) / 1.5, side - 0.17)) - 0.14);
    if (seat < 4.5) // racing stripes
        return inside(side - 0.06) - inside(abs(side - 0.24) - 0.06);
    if (seat < 5.5) // chevrons
        return -inside(wave(along * 2.0 - side * 2.5) / 2.0 - 0.09);
    if (seat < 6.5) { // rings
        float ring = length(vec2(wave(along * 1.4) / 1.4, side));
        return 1.9 * inside(ring - 0.12) - inside(ring - 0.25);
    }
    // checks
    return 0.9 * inside((wave(along * 1.5) - 0.25) * across * 4.0) - 0.25;
}

vec3 skin() {
    if (surface.w < 0.5)
        return paint;
    if (surface.w < 1.5)
        return paint * mix(1.0, 0.38, inside(wave(uv.y * 8.0 + wave(uv.x * 6.0) * 0.3) * 0.3 - 0.07));
    // The head stays plain, so that the eyes stand out.
    float mark = marking(surface.w - 2.0, uv.x, uv.y) * smoothstep(0.75, 0.9, uv.x);
    vec3 marked = mix(paint, mark > 0.0 ? vec3(1.0, 0.98, 0.9) : paint * 0.28, abs(mark));
    float scales = wave(uv.x * 6.0 + wave(uv.y * 6.0));
    return marked * (0.95 + 0.16 * scales);
}

void main() {
    vec3 normal = normalize(surface.xyz);
    float sun = max(dot(normal, ToSun), 0.0);
    float sky = 0.5 + 0.5 * normal.z;
    float gleam = pow(max(dot(normal, normalize(ToSun + ToEye)), 0.0), 48.0);
    vec3 light = vec3(0.66, 0.62, 0.54) * sun + mix(vec3(0.2, 0.24, 0.26), vec3(0.42, 0.45, 0.52), sky);
    gl_FragColor = vec4(skin() * light + 0.35 * gleam, 1.0);
}
