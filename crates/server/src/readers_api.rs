//! The page's `/api` for one of many readers, in a server that tells them apart by itself.

use std::sync::Arc;

use axum::Router;
use tooltrail_core::Lang;
use tooltrail_service::{Backend, Start};

use crate::app::App;
use crate::routes;

pub struct ReadersApi {
    app: Arc<App>,
    routes: Router,
}

impl ReadersApi {
    pub fn new(backend: Arc<dyn Backend>, lang: Lang) -> Self {
        let app = Arc::new(App::new(backend, lang, Start::NewestIn(String::new())));
        Self { routes: routes::api(app.clone()), app }
    }

    /// They check no token.
    pub fn routes(&self) -> Router {
        self.routes.clone()
    }

    pub fn open_streams(&self) -> usize {
        self.app.streams.count()
    }

    /// A page that is still there connects again, and is then checked again.
    pub fn end_streams(&self) {
        self.app.streams.end_all();
    }
}
