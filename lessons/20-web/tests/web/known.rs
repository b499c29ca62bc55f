use crate::html;
use lesson_jail::Approval;
use lesson_kit::{Response, Scripted, Server, call, offline_config, say, tempdir};
use miniagent::{Agent, Message, Reply, Role, json};

/// Runs `script` with nobody there to approve a call. `site` is also the search service.
fn run(site: &Server, task: Message, mut script: Vec<Reply>, is_subagent: bool) -> Vec<String> {
    let folder = tempdir().unwrap();
    let mut config = offline_config(folder.path());
    config.set("WEB_SCOPE", "listed");
    config.set("WEB_ALLOW", &site.url);
    config.set("SEARXNG_URL", &site.url);

    script.push(say("Done"));
    let mut agent = Agent::new(Scripted::new(script));
    let mut known = lesson_web::add_tools(&mut agent.tools, &config, &Default::default()).unwrap();
    known.ignore_user = is_subagent;
    agent.hooks.push(Box::new(known));
    agent.hooks.push(Box::new(Approval::nobody()));

    let before = site.received().len();
    agent.run_message(task);
    let paths = site.received().into_iter().skip(before).map(|request| request.path);
    paths.filter(|path| !path.starts_with("/search")).collect()
}

fn fetch(site: &Server, path: &str) -> Reply {
    call("fetch_page", json!({"url": format!("{}{path}", site.url)}))
}

#[test]
fn only_the_exact_address_that_the_user_gave_is_fetched_without_asking() {
    let site = Server::start(|_| html("<a href='/link'>More</a>"));
    for form in ["URL", "Read URL.", "See [this](URL), please", "请读URL，然后总结", "<URL>"]
    {
        let task = Message::new(Role::User, form.replace("URL", &format!("{}/tea?a=1", site.url)));
        let paths = ["/tea?a=1", "/tea?a=1&notes=secret", "/tea?a=12", "/tea", "/link"];
        let script = paths.map(|path| fetch(&site, path)).to_vec();
        assert_eq!(run(&site, task, script, false), ["/tea?a=1"], "{form}");
    }
}

#[test]
fn a_search_result_gives_an_address_and_a_failed_search_gives_none() {
    let site = Server::start(|request| {
        let address = |path| format!("http://{}{path}", request.headers["host"]);
        if request.path.contains("fail") {
            return Response::new(400, format!("Bad query:\n{}", address("/quoted")));
        }
        Response::json(200, &json!({"results": [{"title": "Tea", "url": address("/found")}]}))
    });
    let search = |query| call("searxng_search", json!({"query": query}));
    let script = vec![
        fetch(&site, "/found"),
        search("fail"),
        fetch(&site, "/quoted"),
        search("tea"),
        fetch(&site, "/found"),
    ];
    assert_eq!(run(&site, Message::new(Role::User, "Find tea"), script, true), ["/found"]);
}

#[test]
fn an_address_from_another_model_is_not_the_users() {
    let site = Server::start(|_| html("Tea"));
    let task = Message::new(Role::User, format!("Read {}/", site.url));
    let mut report = task.clone();
    report.extra.insert("miniagent_from".into(), json!("subagents"));

    assert!(run(&site, task, vec![fetch(&site, "/")], true).is_empty());
    assert!(run(&site, report, vec![fetch(&site, "/")], false).is_empty());
}
