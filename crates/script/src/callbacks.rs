//! The closures that a script hands over: `onUpdate`, `onRender` and `on`.

use std::sync::Arc;

use rhai::{AST, Array, Dynamic, Engine, EvalAltResult, FnPtr, NativeCallContext, Position};

use crate::arguments::Arguments;
use crate::library::Library;
use crate::session::{Session, Topic};

/// The most closures for one topic. A script passes it by adding one on every frame.
const MAX_CLOSURES: usize = 1000;

pub(crate) type Outcome = Result<(), Box<EvalAltResult>>;

#[derive(Clone)]
struct Callback {
    closure: FnPtr,
    added_at: Position,
}

/// Each topic's closures are in a shared Rhai array, which is `Send` exactly when Rhai's `sync` feature needs it to be.
#[derive(Clone)]
pub(crate) struct Callbacks {
    topics: [Dynamic; Topic::COUNT],
    session: Arc<Session>,
}

impl Callbacks {
    pub(crate) fn new(session: &Arc<Session>) -> Self {
        let topics = std::array::from_fn(|_| Dynamic::from_array(Array::new()).into_shared());
        Self { topics, session: Arc::clone(session) }
    }

    pub(crate) fn register(&self, library: &mut Library) {
        for (name, topic) in [("onUpdate", Topic::Update), ("onRender", Topic::Render)] {
            let (callbacks, (function, module)) = (self.clone(), library.function(name));
            function.set_into_module(module, move |context: NativeCallContext, closure: FnPtr| {
                callbacks.add(topic, closure, &context)
            });
        }
        let (callbacks, (function, module)) = (self.clone(), library.function("on"));
        function.set_into_module(module, move |context: NativeCallContext, event: Dynamic, closure: FnPtr| {
            let topic = Arguments::new(&["event"], &[event.flatten()]).choice(&Topic::EVENTS);
            callbacks.add(topic.map_err(|error| format!("on: {error}"))?, closure, &context)
        });
    }

    fn add(&self, topic: Topic, closure: FnPtr, context: &NativeCallContext) -> Outcome {
        let mut list = self.topics[topic as usize].clone();
        match list.write_lock::<Array>() {
            Some(mut list) if list.len() < MAX_CLOSURES => {
                list.push(Dynamic::from(Callback { closure, added_at: context.call_position() }))
            }
            _ => return Err(format!("{}: there may be at most {MAX_CLOSURES} closures", context.fn_name()).into()),
        }
        self.session.listen(topic);
        Ok(())
    }

    /// Calls a topic's closures in the order in which they were added.
    pub(crate) fn call(&self, topic: Topic, engine: &Engine, ast: &AST, arguments: &[Dynamic]) -> Outcome {
        // A copy, since a closure may add another.
        let list = self.topics[topic as usize].flatten_clone().into_array().unwrap_or_default();
        for Callback { closure, added_at } in list.into_iter().filter_map(Dynamic::try_cast) {
            let Err(mut error) = closure.call::<Dynamic>(engine, ast, arguments.to_vec()) else { continue };
            if matches!(*error, EvalAltResult::ErrorFunctionNotFound(..)) {
                error = format!("this closure must take {}", parameters(topic)).into();
            }
            // Rhai forgets where in a closure a limit was passed, so the closure's own line has to do.
            if error.position().is_none() {
                error.set_position(added_at);
            }
            return Err(error);
        }
        Ok(())
    }
}

fn parameters(topic: Topic) -> &'static str {
    match topic {
        Topic::Update => "one parameter, as in |dt|",
        Topic::Render => "one parameter, as in |gfx|",
        _ => "two parameters, as in |a, b|",
    }
}
