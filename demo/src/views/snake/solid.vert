#version 100

attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
// Its w is the number of the skin.
attribute vec4 normal;

uniform mat4 Model;
uniform mat4 Projection;

varying vec3 paint;
varying vec2 uv;
varying vec4 surface;

void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    paint = color0.rgb / 255.0;
    uv = texcoord;
    surface = normal;
}
