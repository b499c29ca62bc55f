//! The secret that every request must carry, since any user of this computer can reach loopback.
//! A program sends it in a header. A browser cannot put a header on an `<img>` or a WebSocket, so
//! it signs in once and gets a cookie.

use crate::ApiError;
use axum::Form;
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use miniagent::{Config, Result, files};
use std::{collections::HashMap, path::Path};
use subtle::ConstantTimeEq;

const SIGN_IN_PAGE: &str = include_str!("sign_in.html");
const SIGN_IN_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";

#[derive(Clone)]
pub struct Token(pub String);

impl Token {
    /// API_TOKEN, or else a random one. That is kept in `data`, so a restart signs nobody out.
    pub fn load(config: &Config, data: &Path) -> Result<Token> {
        if let Some(text) = config.get("API_TOKEN") {
            return Token::new(text, "API_TOKEN");
        }

        // The dot hides it from the model's file tools. Only its owner can read it.
        let path = data.join(".token");
        if !path.exists() {
            let random = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
            files::replace(&path, &random)?;
        }
        Token::new(files::read_text(&path, 1000)?.trim(), &path.display().to_string())
    }

    fn new(text: &str, source: &str) -> Result<Token> {
        // Such a token needs no escaping in a header, an address or a cookie.
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if text.len() < 16 || !text.chars().all(plain) {
            let advice = "Remove it to get a random token";
            return Err(
                format!("{source} needs 16 or more letters, digits, - or _. {advice}").into()
            );
        }
        Ok(Token(text.to_string()))
    }

    /// Passes the request on if it has the token.
    pub async fn admit(&self, request: Request, next: Next) -> Response {
        let is_home = request.uri().path() == "/";
        let in_address = request.uri().query().is_some_and(|query| query.starts_with("token="));
        if is_home && (in_address || request.method() == Method::POST) {
            return self.sign_in(request).await;
        }
        if self.is_in(request.headers()) {
            return next.run(request).await;
        }
        refuse(request.headers(), "")
    }

    /// The redirect takes the token out of the address bar.
    async fn sign_in(&self, request: Request) -> Response {
        let headers = request.headers().clone();
        // `Form` reads the query of a GET, and the body of a POST.
        match Form::<HashMap<String, String>>::from_request(request, &()).await {
            Ok(form) if form.get("token").is_some_and(|given| self.matches(given.trim())) => {
                let name = cookie_name(&headers);
                let cookie = format!("{name}={}; HttpOnly; SameSite=Strict; Path=/", self.0);
                ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
            }
            _ => refuse(&headers, "That token is wrong."),
        }
    }

    fn is_in(&self, headers: &HeaderMap) -> bool {
        if let Some((scheme, given)) = text(headers, "authorization").split_once(' ')
            && scheme.eq_ignore_ascii_case("bearer")
            && self.matches(given.trim())
        {
            return true;
        }
        let ours = cookie_name(headers);
        let mut cookies = text(headers, "cookie").split(';').filter_map(|one| one.split_once('='));
        cookies.any(|(name, value)| name.trim() == ours && self.matches(value))
    }

    /// `==` returns at the first wrong byte, and that timing would reveal the token.
    fn matches(&self, given: &str) -> bool {
        self.0.as_bytes().ct_eq(given.as_bytes()).into()
    }
}

/// A browser keeps one set of cookies for all the ports of a host, so the name has the port in it.
fn cookie_name(headers: &HeaderMap) -> String {
    let port = text(headers, "host").rsplit(':').next().and_then(|port| port.parse::<u16>().ok());
    format!("miniagent_token_{}", port.unwrap_or(80))
}

/// A person gets the sign-in page, and a program gets JSON.
fn refuse(headers: &HeaderMap, problem: &'static str) -> Response {
    let scheme = [(header::WWW_AUTHENTICATE, "Bearer")];
    if text(headers, "accept").contains("text/html") {
        let policy = [(header::CONTENT_SECURITY_POLICY, SIGN_IN_POLICY)];
        let page = Html(SIGN_IN_PAGE.replace("PROBLEM", problem));
        return (StatusCode::UNAUTHORIZED, scheme, policy, page).into_response();
    }
    let advice = "send the token that the server printed, as `Authorization: Bearer TOKEN`";
    (scheme, ApiError::new("TOKEN_REQUIRED", advice)).into_response()
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
