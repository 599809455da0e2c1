//! What each resource adds its handlers to. One list of them is both served and described.

use actix_web::{dev::HttpServiceFactory, web};
use utoipa_actix_web::{OpenApiFactory, service_config::ServiceConfig};

pub enum Api<'a, 'b> {
    /// Describing too would cost each worker time and memory for what few ask for.
    Served(&'a mut web::ServiceConfig),
    Described(&'a mut ServiceConfig<'b>),
}

impl Api<'_, '_> {
    pub fn service(
        &mut self,
        handler: impl HttpServiceFactory + OpenApiFactory + 'static,
    ) -> &mut Self {
        match self {
            Self::Served(routes) => _ = routes.service(handler),
            Self::Described(description) => _ = description.service(handler),
        }
        self
    }
}
