//! Gets samples to a browser's WebAudio.

use wasm_bindgen::prelude::*;
use web_sys::{
    AudioContext, AudioContextOptions, AudioProcessingEvent, Document, ScriptProcessorNode,
};

use super::mixer::SAMPLE_RATE;

/// About 46 ms. It is filled between frames, so it has to outlast a slow one.
const BLOCK_SAMPLES: usize = 2048;
/// A browser keeps a page silent until sound is asked for during one of these.
const GESTURES: [&str; 3] = ["keydown", "mousedown", "touchend"];

/// Plays until it is dropped.
pub struct Output {
    document: Document,
    context: AudioContext,
    /// Its successor, the audio worklet, exists only over HTTPS.
    node: ScriptProcessorNode,
    on_gesture: Closure<dyn FnMut()>,
    _on_block: Closure<dyn FnMut(AudioProcessingEvent)>,
}

pub fn open(mut fill: impl FnMut(&mut [f32]) + 'static) -> Option<Output> {
    let document = web_sys::window()?.document()?;
    let options = AudioContextOptions::new();
    options.set_sample_rate(SAMPLE_RATE as f32);
    let context = AudioContext::new_with_context_options(&options).ok()?;
    let node = context
        .create_script_processor_with_buffer_size_and_number_of_input_channels_and_number_of_output_channels(BLOCK_SAMPLES as u32, 0, 1)
        .ok()?;
    node.connect_with_audio_node(&context.destination()).ok()?;
    let on_block = Closure::<dyn FnMut(_)>::new(move |event: AudioProcessingEvent| {
        let mut samples = [0.0; BLOCK_SAMPLES];
        fill(&mut samples);
        let _ = (event.output_buffer()).and_then(|block| block.copy_to_channel(&samples, 0));
    });
    node.set_onaudioprocess(Some(on_block.as_ref().unchecked_ref()));
    let silenced = context.clone();
    let on_gesture = Closure::<dyn FnMut()>::new(move || _ = silenced.resume());
    for gesture in GESTURES {
        let _ =
            document.add_event_listener_with_callback(gesture, on_gesture.as_ref().unchecked_ref());
    }
    Some(Output {
        document,
        context,
        node,
        on_gesture,
        _on_block: on_block,
    })
}

impl Drop for Output {
    fn drop(&mut self) {
        // Calling a closure that was dropped throws.
        self.node.set_onaudioprocess(None);
        let on_gesture = self.on_gesture.as_ref().unchecked_ref();
        for gesture in GESTURES {
            let _ = (self.document).remove_event_listener_with_callback(gesture, on_gesture);
        }
        let _ = self.context.close();
    }
}
