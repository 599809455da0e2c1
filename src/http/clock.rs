//! How a test moves the clock. A release build has neither the flag, nor the route, nor the code
//! that they call, and no environment variable stands in for the flag.

use actix_web::web::ServiceConfig;
use clap::Args;
use services::App;

#[derive(Args)]
pub struct TestClock {
    /// Starts the clock this far ahead, and lets an admin move it with POST /clock
    #[cfg(debug_assertions)]
    #[arg(long, value_name = "SECONDS", hide = true)]
    test_clock: Option<u32>,
}

impl TestClock {
    #[cfg_attr(not(debug_assertions), expect(unused_variables))]
    pub fn routes(&self, app: &App) -> fn(&mut ServiceConfig) {
        #[cfg(debug_assertions)]
        if let Some(ahead) = self.test_clock {
            app.advance_clock(ahead);
            return |config| _ = config.service(movable::advance);
        }
        |_| {}
    }
}

#[cfg(debug_assertions)]
mod movable {
    use actix_web::{
        HttpResponse,
        middleware::from_fn,
        post,
        web::{Data, Json},
    };
    use services::App;

    use crate::http::{
        ApiResult,
        auth::{Auth, identify},
        no_content,
    };

    #[derive(serde::Deserialize)]
    pub struct Leap {
        seconds: u32,
    }

    #[post("/clock", wrap = "from_fn(identify)")]
    pub async fn advance(
        app: Data<App>,
        caller: Auth,
        leap: Json<Leap>,
    ) -> ApiResult<HttpResponse> {
        caller.admin()?;
        app.advance_clock(leap.seconds);
        Ok(no_content(()))
    }
}
