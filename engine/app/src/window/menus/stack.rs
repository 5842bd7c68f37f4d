//! The pages that lie on top of each other, and the ways between them.

use crate::endpoint::Endpoint;
use crate::window::ui::Ui;

/// `C` is what all pages share.
pub trait Page<C> {
    /// Runs and draws one frame.
    fn frame(&mut self, shared: &mut C, ui: Ui<'_>) -> Option<Step<C>>;

    fn layer(&self) -> Layer {
        Layer::Menu
    }

    /// Called when it is on top again.
    fn resume(&mut self) {}

    /// The online room that it is in.
    fn room(&self) -> Option<&Endpoint> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Menu,
    /// A menu that draws its own backdrop.
    Home,
    /// The page below stays in view.
    Dialog,
    /// A dialog that waits for a room.
    Connecting,
    /// A match or a replay. It needs frames to end politely when the window is closed.
    Game,
}

impl Layer {
    fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::Connecting)
    }
}

pub enum Step<C> {
    Open(Box<dyn Page<C>>),
    /// Going back from the new page skips this one.
    Replace(Box<dyn Page<C>>),
    Back,
    Quit,
}

impl<C> Step<C> {
    pub fn open(page: impl Page<C> + 'static) -> Self {
        Self::Open(Box::new(page))
    }

    pub fn replace(page: impl Page<C> + 'static) -> Self {
        Self::Replace(Box::new(page))
    }
}

pub struct Stack<C>(Vec<Box<dyn Page<C>>>);

impl<C> Stack<C> {
    pub fn new(first: impl Page<C> + 'static) -> Self {
        Self(vec![Box::new(first)])
    }

    /// `None` once the last page has closed.
    pub fn top(&self) -> Option<Layer> {
        self.0.last().map(|page| page.layer())
    }

    /// The layer of the page that fills the window.
    pub fn floor(&self) -> Option<Layer> {
        self.0
            .iter()
            .map(|page| page.layer())
            .rfind(|layer| !layer.is_dialog())
    }

    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn room(&self) -> Option<&Endpoint> {
        self.0.last()?.room()
    }

    /// Only the top page hears the user, and only it can take a step. Returns whether it did.
    pub fn frame(&mut self, shared: &mut C, ui: Ui<'_>) -> bool {
        let Some((top, below)) = self.0.split_last_mut() else {
            return false;
        };
        if top.layer().is_dialog() {
            let floor = below.iter().rposition(|page| !page.layer().is_dialog());
            for page in &mut below[floor.unwrap_or(0)..] {
                page.frame(shared, ui.deaf());
                ui.dim();
            }
        }
        let Some(step) = top.frame(shared, ui) else {
            return false;
        };
        self.take(step);
        true
    }

    pub fn take(&mut self, step: Step<C>) {
        match step {
            Step::Open(page) => self.0.push(page),
            Step::Replace(page) => {
                self.0.pop();
                self.0.push(page);
            }
            Step::Back => {
                self.0.pop();
                self.0.last_mut().into_iter().for_each(|page| page.resume());
            }
            Step::Quit => self.0.clear(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::ui::tests::{DESKTOP, in_frame};
    use crate::window::ui::{Input, Key};

    /// Logs its name, in capitals if it hears anything. A typed letter opens a page of that name.
    struct Named(char);

    impl Page<String> for Named {
        fn frame(&mut self, log: &mut String, ui: Ui<'_>) -> Option<Step<String>> {
            let is_deaf = ui.inputs.is_empty();
            log.push(if is_deaf {
                self.0
            } else {
                self.0.to_ascii_uppercase()
            });
            Some(match ui.inputs.first()? {
                Input::Text(name) => Step::open(Self(name.chars().next()?)),
                Input::Key(Key::Enter) => Step::replace(Self('r')),
                _ => Step::Back,
            })
        }

        fn layer(&self) -> Layer {
            if self.0 == 'd' {
                Layer::Dialog
            } else {
                Layer::Menu
            }
        }
    }

    /// The pages that ran in each frame, and whether any is left.
    fn walk(inputs: &[Input]) -> (Vec<String>, bool) {
        let mut stack = Stack::new(Named('a'));
        let frame = |input: &Input| {
            let mut log = String::new();
            in_frame(DESKTOP, std::slice::from_ref(input), |ui| {
                stack.frame(&mut log, ui)
            });
            log
        };
        (inputs.iter().map(frame).collect(), stack.top().is_some())
    }

    #[test]
    fn a_dialog_shows_the_page_below_but_keeps_the_input_from_it() {
        let [menu, dialog] = ["b", "d"].map(|name| Input::Text(name.into()));
        let back = Input::Key(Key::Escape);
        let (frames, is_open) = walk(&[menu, dialog, back.clone(), back]);
        assert_eq!(frames, ["A", "B", "bD", "B"]);
        assert!(is_open);
    }

    #[test]
    fn going_back_skips_a_replaced_page_and_ends_after_the_first() {
        let [replace, back] = [Key::Enter, Key::Escape].map(Input::Key);
        let (frames, is_open) = walk(&[Input::Text("b".into()), replace, back.clone(), back]);
        assert_eq!(frames, ["A", "B", "R", "A"]);
        assert!(!is_open);
    }
}
