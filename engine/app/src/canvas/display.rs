//! Shows a canvas in macroquad's window.

use macroquad::prelude::*;

use super::{Canvas, DrawOrder, Fill};

/// The graphics card's copies of the pictures. It needs an open window.
#[derive(Default)]
pub struct Display {
    textures: Vec<(Fill, Texture2D)>,
}

impl Display {
    /// Starts a frame. What macroquad is then told to draw lies under the canvas.
    pub fn begin(&self, canvas: &mut Canvas) {
        canvas.begin(vec2(screen_width(), screen_height()), screen_dpi_scale());
        set_default_camera();
        // This also resets the depths.
        clear_background(canvas.backdrop);
    }

    pub fn show(&mut self, canvas: &mut Canvas) {
        let (size, glyphs) = (canvas.size, canvas.glyphs.get_mut());
        if std::mem::take(&mut glyphs.has_changed) {
            (self.texture(Fill::Glyphs, &glyphs.atlas)).update(&glyphs.atlas);
        }
        gl_use_default_material();
        let mut order = None;
        for batch in &mut canvas.batches.get_mut().used {
            if order.replace(batch.order) != Some(batch.order) {
                set_camera(&Pixels(size, batch.order));
            }
            batch.mesh.texture = match batch.fill {
                Fill::Plain => None,
                Fill::Picture(image) => Some(self.texture(batch.fill, image)),
                Fill::Glyphs => Some(self.texture(batch.fill, &glyphs.atlas)),
            };
            draw_mesh(&batch.mesh);
        }
    }

    fn texture(&mut self, fill: Fill, image: &Image) -> Texture2D {
        if let Some((_, texture)) = self.textures.iter().find(|(known, _)| *known == fill) {
            return texture.clone();
        }
        let texture = Texture2D::from_image(image);
        texture.set_filter(FilterMode::Linear);
        self.textures.push((fill, texture.clone()));
        texture
    }
}

/// The view of a canvas of this size. macroquad's own 2D camera can't test depth.
struct Pixels(Vec2, DrawOrder);

impl Camera for Pixels {
    fn matrix(&self) -> Mat4 {
        Mat4::orthographic_rh_gl(0.0, self.0.x, self.0.y, 0.0, 1.0, -1.0)
    }

    fn depth_enabled(&self) -> bool {
        self.1 == DrawOrder::ByDepth
    }

    fn render_pass(&self) -> Option<RenderPass> {
        None
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}
