# Two webhook replicas behind nginx, sharing PostgreSQL. See docs/deployment.md.
services:
  bot:
    build: .
    restart: unless-stopped
    init: true
    deploy:
      replicas: 2
    environment:
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:?}
      WEBHOOK_URL: ${WEBHOOK_URL:?}
      WEBHOOK_SECRET: ${WEBHOOK_SECRET:?}
      DATABASE_URL: postgresql://kappa:${POSTGRES_PASSWORD:?}@database/kappa
      ALLOWED_USERS: ${ALLOWED_USERS:-}
      ALLOWED_CHATS: ${ALLOWED_CHATS:-}
      MESSAGES_PER_SECOND: 15
    tmpfs: [/tmp]
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: kappa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U kappa
      interval: 5s

  balancer:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:8080:80"]
    configs:
      - source: nginx
        target: /etc/nginx/conf.d/default.conf
    depends_on: [bot]

configs:
  nginx:
    content: |
      resolver 127.0.0.11 valid=5s;
      upstream bots { zone bots 64k; server bot:8080 resolve; }
      server { listen 80; access_log off; location / { proxy_pass http://bots; } }

volumes:
  database:
